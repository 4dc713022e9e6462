"""Turn reports into clinical facts, and say which facts each edit changes."""
