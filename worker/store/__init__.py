"""The job store: the data folder and the database. It is the truth; the broker only carries ids."""
