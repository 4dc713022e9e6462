"""Scoring over HTTP. A request passes proxy.py, api.py and batcher.py, in that order."""
