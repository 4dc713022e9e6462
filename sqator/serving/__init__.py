"""Scoring over HTTP. A request passes proxy.py, api.py, batcher.py and model.py, in that order."""
