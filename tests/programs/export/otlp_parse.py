# otlp_parse.py FILE...: parses each with OpenTelemetry's own definitions, which refuse an unknown field or a wrong type,
# and prints its record's attributes as plain JSON.
import json
import sys

from google.protobuf import json_format
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest


def plain(value):
    sort = value.WhichOneof("value")
    if sort == "kvlist_value":
        return mapping(value.kvlist_value.values)
    if sort == "array_value":
        return [plain(item) for item in value.array_value.values]
    return getattr(value, sort)


def mapping(pairs):
    result = {pair.key: plain(pair.value) for pair in pairs}
    assert len(result) == len(pairs), "a key comes twice"
    return result


for path in sys.argv[1:]:
    with open(path, encoding="utf-8") as file:
        (resource,) = json_format.Parse(file.read(), ExportLogsServiceRequest()).resource_logs
    (scope,) = resource.scope_logs
    (record,) = scope.log_records
    fields = {"time": record.time_unix_nano // 10**9, "severity": record.severity_number, "body": plain(record.body)}
    print(json.dumps(mapping(resource.resource.attributes) | mapping(record.attributes) | fields))
