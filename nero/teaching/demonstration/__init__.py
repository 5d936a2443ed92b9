"""Teaching by showing: recordings of driving, and Lamarckian fitting of brains to them."""
