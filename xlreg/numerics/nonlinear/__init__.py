"""Each routine of nonlinear least squares works on a batch of many starts, many responses, or both."""
