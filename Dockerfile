FROM python:3.12-slim

WORKDIR /src
COPY pyproject.toml constraints.txt README.md ./
COPY analytics analytics
COPY cypher cypher
COPY loaders loaders
COPY service service
RUN pip install --no-cache-dir --constraint constraints.txt . \
    && useradd --create-home regulome \
    && install --directory --owner regulome /home/regulome/.regulome

# The default workspace, ./.regulome, is then the volume.
USER regulome
WORKDIR /home/regulome
VOLUME /home/regulome/.regulome
EXPOSE 8000
ENTRYPOINT ["regulome"]
CMD ["serve", "--host", "0.0.0.0"]
