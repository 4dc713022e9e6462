"""One module for each file format. Each gives tables, and imports its library only when used."""
