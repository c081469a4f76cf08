"""Model families. Each is a module with `train(job) -> Tagger` and `load(folder) -> Tagger`, imported on use."""
