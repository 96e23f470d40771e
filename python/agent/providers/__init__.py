"""Model providers, behind `model.Model`. `chat` and `responses` are the two wire formats."""
