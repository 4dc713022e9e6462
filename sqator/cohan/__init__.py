"""The two-stage pipeline of Cohan et al. (2016). docs/cohan.md describes it."""
