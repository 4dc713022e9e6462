"""From a hospital's files to pairs. `source.Source` is the way in."""
