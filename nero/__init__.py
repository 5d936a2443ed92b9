"""NERO: train robots by real-time neuroevolution, then send them into battle."""

__version__ = "0.1.0"
