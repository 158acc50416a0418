// Prints each operation that Feishu's package describes, with its Zod schemas as JSON Schema.
const { AllTools } = require("@larksuiteoapi/lark-mcp/dist/mcp-tool/tools");
const { zodToJsonSchema } = require("zod-to-json-schema");

const converted = (schema) => schema && zodToJsonSchema(schema, { $refStrategy: "none" });
const operations = AllTools.filter((tool) => tool.path).map((tool) => ({
  method: tool.httpMethod,
  path: tool.path,
  query: converted(tool.schema.params),
  body: converted(tool.schema.data),
}));
console.log(JSON.stringify(operations));
