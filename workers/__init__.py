"""The Celery worker and its jobs: fetch, analyse, publish."""
