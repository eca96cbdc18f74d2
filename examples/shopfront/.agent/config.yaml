# How many changes are taken back depends on the time, and a scripted model needs every run to be the same.
gate:
  hunkShare: 0
