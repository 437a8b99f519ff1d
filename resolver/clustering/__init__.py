"""The joint model: features of proposed merges, and the agglomerator that scores them."""
