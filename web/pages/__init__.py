"""The dashboard's pages, each with the requests that it makes."""
