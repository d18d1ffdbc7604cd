"""Tells a frontal chest radiograph, a lateral one and anything else apart."""
