"""NERO: train robots by real-time neuroevolution, then send them into battle."""
