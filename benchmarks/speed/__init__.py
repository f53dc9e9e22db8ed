"""trueaim beside its peers, on one screen in one run."""
