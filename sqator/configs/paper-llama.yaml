# The SQator paper's instruction-tuned baseline (section 4.1.2). It needs GPUs, and access to
# Meta's gated weights.
method: lora
encoder: meta-llama/Meta-Llama-3-8B-Instruct
lora_rank: 8
encoder_learning_rate: 1.0e-4
batch_size: 8
accumulation: 8
epochs: 100
schedule: constant
patience: null
zero_stage: 3
