# Rebuilds the packaged model: sqator train --config starter --workers 2 --out sqator/starter
encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
layers: 4
vocabulary: 24000
freeze_embeddings: false
material_pairs: 64000
epochs: 3
batch_size: 64
encoder_learning_rate: 3.0e-4
head_learning_rate: 1.5e-3
