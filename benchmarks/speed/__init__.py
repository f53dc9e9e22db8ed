"""How long trueaim takes: beside its peers, through each interface, and as its work grows."""
