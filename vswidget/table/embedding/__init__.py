"""From text, pictures and sparse rows to vectors: by their words, their pixels, or a pretrained model."""
