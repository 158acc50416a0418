# From the top of the repository: docker build --file deploy/Dockerfile --tag qinghai .
FROM python:3.11-slim AS build
RUN python -m venv /opt/qinghai
COPY . /source
RUN /opt/qinghai/bin/pip install --no-cache-dir --constraint /source/requirements.txt /source

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home qinghai && install -d -o qinghai -g qinghai -m 700 /data
COPY --from=build /opt/qinghai /opt/qinghai
ENV PATH=/opt/qinghai/bin:$PATH QINGHAI_HOME=/data PYTHONUNBUFFERED=1
USER qinghai
# `qinghai setup` writes .env in the current folder, which so lasts as long as the data does.
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["qinghai"]
CMD ["run", "--host", "0.0.0.0"]
