#pragma once

#include "exporter/http/routes.h"

struct mg_connection;

namespace jvm_exporter {

/// Answers the request that civetweb has read, and has the connection closed. Returns the status.
int AnswerRequest(mg_connection* connection, Routes& routes) noexcept;

/// Answers what civetweb could not read as a request.
void AnswerMalformed(mg_connection* connection, int status) noexcept;

}  // namespace jvm_exporter
