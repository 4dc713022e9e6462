import sqator.private_ray  # noqa: F401  (its settings must come before Ray and the hub client)
