"""What rose in the reviews, told once for each incident.

reviews -> signs -> rises and surges -> incidents -> evidence -> phrases and quotations
"""
