"""Every fitted model offers one protocol, and each kind of model has a file or a folder."""
