# Part of a mount plan, once trueaim is installed in Amplifier's environment. Its orchestrators pass
# on only a result's text, so the module adds the images as a message before the next request.
tools:
  - module: tool-trueaim
    config: # The keywords of `connect`
      max_edge: 1280
