"""What rose in the reviews, told once for each incident.

reviews -> signs -> rises -> incidents -> alerts, with their phrases and quotations
"""
