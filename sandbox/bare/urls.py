"""Bare views and a bare task. The same process serves them as serves the product, behind the same middleware."""

import json
from typing import Any

import requests
from django.conf import settings
from django.http import HttpRequest, JsonResponse
from django.urls import include, path
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt

from facts.models import Fact
from qinghai.celery import app


@csrf_exempt
def store(request: HttpRequest) -> JsonResponse:
    content = json.loads(request.body)
    Fact.objects.create(fact_type=Fact.Type.EVENT, source="bare", content=content, occurred_at=timezone.now())
    return JsonResponse({})


@csrf_exempt
def store_and_send(request: HttpRequest) -> JsonResponse:
    response = store(request)
    send.delay(**json.loads(request.body))
    return response


@app.task(name="bench.send")
def send(token: str, message: dict[str, Any]) -> None:
    address = f"{settings.FEISHU_BASE_URL}/open-apis/im/v1/messages?receive_id_type=open_id"
    requests.post(address, json=message, headers={"Authorization": f"Bearer {token}"}, timeout=10).raise_for_status()


urlpatterns = [path("bare/store/", store), path("bare/send/", store_and_send), path("", include("qinghai.urls"))]
