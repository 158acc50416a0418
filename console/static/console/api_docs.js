const docs = document.getElementById("api-docs");
// Left to itself, Swagger UI has the schema checked by a service on the internet.
SwaggerUIBundle({ domNode: docs, url: docs.dataset.schema, validatorUrl: null, deepLinking: true });
