"""What screens are made of. Lengths are interface units: pixels at an interface scale of 1."""
