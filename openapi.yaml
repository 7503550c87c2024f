openapi: 3.0.3
info:
  title: pdp
  version: "2"
  description: |
    Decides whether an AI agent's tool call may run.

    The schemas show each body in its plain form. Under /api/v2 the service also takes YAML, JSON with comments or
    trailing commas, UTF-16, and keys and enum values in any letter case, whatever the Content-Type.
    The least role that an operation needs is in brackets.
security:
  - bearer: []

paths:
  /decide:
    post:
      operationId: decide
      tags: [decisions]
      summary: Judge a tool call (runtime; reader for a dry run)
      parameters:
        - {name: explain, in: query, description: Add every command found and the rules that match it., schema: {type: boolean}}
        - {name: dryRun, in: query, description: Evaluate without effect. Not open to the runtime role., schema: {type: boolean}}
        - {name: traceparent, in: header, description: Its trace and span ids are recorded., schema: {type: string}}
        - {name: X-Correlation-Id, in: header, description: Is recorded., schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Call"}
      responses:
        "200":
          description: A verdict, also when it is a deny.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Verdict"}
        "503":
          description: The service is overloaded, or cannot check the token yet, so the call is denied.
          headers: {Retry-After: {$ref: "#/components/headers/RetryAfter"}}
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Refusal"}}}
        default:
          description: The call could not be judged (400, 401, 403, 408, 413, 428 or 500), so it is denied.
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Refusal"}}}

  /decide/tools:
    post:
      operationId: deniedTools
      tags: [decisions]
      summary: Find the tools that would be denied whatever their input (runtime)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                agent_name: {type: string}
                thread_id: {type: string}
                run_mode: {type: string}
                tools:
                  type: array
                  maxItems: 10000
                  items:
                    type: object
                    properties:
                      name: {type: string}
                      digest: {type: string, description: Is compared with the catalog's pin.}
      responses:
        "200":
          description: Those tools, and who is asking. Nothing is recorded.
          content:
            application/json:
              schema:
                type: object
                required: [caller, denied]
                properties:
                  caller: {type: string, description: "Differs between any two tokens or OIDC subjects, and outlasts a JWT's refresh."}
                  denied:
                    type: array
                    items:
                      type: object
                      required: [name, reason]
                      properties:
                        name: {type: string}
                        reason: {type: string}
        "503":
          description: The service is overloaded, or has no usable policy.
          headers: {Retry-After: {$ref: "#/components/headers/RetryAfter"}}
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Refusal"}}}
        default:
          description: The request is refused (400, 401, 403, 408, 413 or 500).
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Refusal"}}}

  /access/v1/evaluation:
    post:
      operationId: evaluate
      tags: [authzen]
      summary: Judge a tool call, as OpenID AuthZEN 1.0 asks (runtime)
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Evaluation"}}}
      responses:
        "200":
          description: The answer, also when it is false.
          content: {application/json: {schema: {$ref: "#/components/schemas/Evaluated"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /access/v1/evaluations:
    post:
      operationId: evaluateMany
      tags: [authzen]
      summary: Judge up to 1,000 tool calls in order (runtime)
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Evaluations"}}}
      responses:
        "200":
          description: The answer, also when it is false.
          content: {application/json: {schema: {oneOf: [{$ref: "#/components/schemas/Evaluated"}, {$ref: "#/components/schemas/EvaluatedMany"}]}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /.well-known/authzen-configuration:
    get:
      operationId: authzenConfiguration
      tags: [authzen]
      summary: Where the AuthZEN endpoints are
      security: []
      responses:
        "200":
          description: Their addresses.
          content:
            application/json:
              schema: {type: object, required: [policy_decision_point, access_evaluation_endpoint, access_evaluations_endpoint]}

  /api/v2/agent/settings/global:
    get:
      operationId: getGlobalPermissions
      tags: [permissions]
      summary: Read the global rules (reader)
      responses:
        "200": {$ref: "#/components/responses/GlobalRules"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "503": {$ref: "#/components/responses/Unavailable"}
    put:
      operationId: putGlobalPermissions
      tags: [permissions]
      summary: Replace the global rules (admin)
      description: A body that leaves out `confirm` keeps the stored list.
      parameters: [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/DryRun"}]
      requestBody: {$ref: "#/components/requestBodies/GlobalRules"}
      responses:
        "200": {$ref: "#/components/responses/GlobalRules"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}
    patch:
      operationId: patchGlobalPermissions
      tags: [permissions]
      summary: Add and remove single rules (admin)
      parameters: [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/DryRun"}]
      requestBody: {$ref: "#/components/requestBodies/Patch"}
      responses:
        "200": {$ref: "#/components/responses/GlobalRules"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: deleteGlobalPermissions
      tags: [permissions]
      summary: Remove the global rules (admin)
      parameters: [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/DryRun"}]
      responses:
        "204": {description: Done.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v2/extendedAgent/{name}/permissions:
    parameters:
      - {name: name, in: path, required: true, description: "The agent, as in agent_name.", schema: {$ref: "#/components/schemas/Name"}}
    get:
      operationId: getAgentPermissions
      tags: [permissions]
      summary: Read an agent's allows (reader)
      responses:
        "200": {$ref: "#/components/responses/NarrowRules"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "503": {$ref: "#/components/responses/Unavailable"}
    put:
      operationId: putAgentPermissions
      tags: [permissions]
      summary: Replace an agent's allows (author)
      parameters: [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/DryRun"}]
      requestBody: {$ref: "#/components/requestBodies/NarrowRules"}
      responses:
        "200": {$ref: "#/components/responses/NarrowRules"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}
    patch:
      operationId: patchAgentPermissions
      tags: [permissions]
      summary: Add and remove single rules (author)
      parameters: [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/DryRun"}]
      requestBody: {$ref: "#/components/requestBodies/Patch"}
      responses:
        "200": {$ref: "#/components/responses/NarrowRules"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: deleteAgentPermissions
      tags: [permissions]
      summary: Remove an agent's allows (author)
      parameters: [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/DryRun"}]
      responses:
        "204": {description: Done.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v2/threads/{id}/permissions:
    parameters:
      - {name: id, in: path, required: true, description: "The thread, as in thread_id.", schema: {$ref: "#/components/schemas/Name"}}
    get:
      operationId: getThreadPermissions
      tags: [permissions]
      summary: Read a thread's allows (reader)
      responses:
        "200": {$ref: "#/components/responses/NarrowRules"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "503": {$ref: "#/components/responses/Unavailable"}
    put:
      operationId: putThreadPermissions
      tags: [permissions]
      summary: Replace a thread's allows (user)
      description: Unless an admin writes it, each allow must name a tool, and lasts 24 hours at most.
      parameters: [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/DryRun"}]
      requestBody: {$ref: "#/components/requestBodies/NarrowRules"}
      responses:
        "200": {$ref: "#/components/responses/NarrowRules"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}
    patch:
      operationId: patchThreadPermissions
      tags: [permissions]
      summary: Add and remove single rules (user)
      parameters: [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/DryRun"}]
      requestBody: {$ref: "#/components/requestBodies/Patch"}
      responses:
        "200": {$ref: "#/components/responses/NarrowRules"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: deleteThreadPermissions
      tags: [permissions]
      summary: Remove a thread's allows (user)
      parameters: [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/DryRun"}]
      responses:
        "204": {description: Done.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v2/agent/settings/enforcement:
    get:
      operationId: getSettings
      tags: [settings]
      summary: Read the enforcement settings (reader)
      responses:
        "200": {$ref: "#/components/responses/Settings"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "503": {$ref: "#/components/responses/Unavailable"}
    put:
      operationId: putSettings
      tags: [settings]
      summary: Change the settings that the body names (admin)
      parameters: [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/DryRun"}]
      requestBody: {$ref: "#/components/requestBodies/Settings"}
      responses:
        "200": {$ref: "#/components/responses/Settings"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: deleteSettings
      tags: [settings]
      summary: Bring back the defaults (admin)
      parameters: [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/DryRun"}]
      responses:
        "204": {description: Done.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v2/agent/settings/locks:
    get:
      operationId: getLocks
      tags: [settings]
      summary: Read the Azure resource locks (reader)
      responses:
        "200": {$ref: "#/components/responses/Locks"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "503": {$ref: "#/components/responses/Unavailable"}
    put:
      operationId: putLocks
      tags: [settings]
      summary: Replace the locks with the output of `az lock list` (admin)
      parameters: [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/DryRun"}]
      requestBody: {$ref: "#/components/requestBodies/Locks"}
      responses:
        "200": {$ref: "#/components/responses/Locks"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: deleteLocks
      tags: [settings]
      summary: Forget all locks (admin)
      parameters: [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/DryRun"}]
      responses:
        "204": {description: Done.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v2/extendedAgent/hooks:
    get:
      operationId: listHooks
      tags: [hooks]
      summary: List the agent-level hooks (reader)
      parameters: [{$ref: "#/components/parameters/Cursor"}, {$ref: "#/components/parameters/Limit"}]
      responses:
        "200": {$ref: "#/components/responses/Hooks"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v2/extendedAgent/hooks/{name}:
    parameters:
      - {name: name, in: path, required: true, description: "The hook.", schema: {$ref: "#/components/schemas/Name"}}
    get:
      operationId: getHook
      tags: [hooks]
      summary: Read an agent-level hook (reader)
      responses:
        "200": {$ref: "#/components/responses/Hook"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Damaged"}
        "503": {$ref: "#/components/responses/Unavailable"}
    put:
      operationId: putHook
      tags: [hooks]
      summary: Replace an agent-level hook (admin)
      description: The fields of `properties` may also stand under `spec`, or at the top, also in snake_case.
      parameters: [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/DryRun"}]
      requestBody: {$ref: "#/components/requestBodies/Hook"}
      responses:
        "200": {$ref: "#/components/responses/Hook"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: deleteHook
      tags: [hooks]
      summary: Remove an agent-level hook (admin)
      parameters: [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/DryRun"}]
      responses:
        "204": {description: Done.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v2/extendedAgent/hooks/{name}/test:
    parameters:
      - {name: name, in: path, required: true, description: "The hook.", schema: {$ref: "#/components/schemas/Name"}}
    post:
      operationId: testHook
      tags: [hooks]
      summary: Run a hook on a sample event, and decide nothing (admin)
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Call"}}}}
      responses:
        "200": {$ref: "#/components/responses/Trial"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Damaged"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v2/extendedAgent/agents:
    get:
      operationId: listAgents
      tags: [hooks]
      summary: List the custom agents (reader)
      parameters: [{$ref: "#/components/parameters/Cursor"}, {$ref: "#/components/parameters/Limit"}]
      responses:
        "200": {$ref: "#/components/responses/Agents"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v2/extendedAgent/agents/{name}:
    parameters:
      - {name: name, in: path, required: true, description: "The agent, as in agent_name.", schema: {$ref: "#/components/schemas/Name"}}
    get:
      operationId: getAgent
      tags: [hooks]
      summary: Read a custom agent with its hooks (reader)
      responses:
        "200": {$ref: "#/components/responses/Agent"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Damaged"}
        "503": {$ref: "#/components/responses/Unavailable"}
    put:
      operationId: putAgent
      tags: [hooks]
      summary: Replace a custom agent with its hooks (admin)
      description: The fields of `properties` may also stand under `spec`.
      parameters: [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/DryRun"}]
      requestBody: {$ref: "#/components/requestBodies/Agent"}
      responses:
        "202": {$ref: "#/components/responses/Agent"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: deleteAgent
      tags: [hooks]
      summary: Remove a custom agent with its hooks (admin)
      parameters: [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/DryRun"}]
      responses:
        "204": {description: Done.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v2/threads/{id}/hooks:
    parameters:
      - {name: id, in: path, required: true, description: "The thread, as in thread_id.", schema: {$ref: "#/components/schemas/Name"}}
    get:
      operationId: getActiveHooks
      tags: [hooks]
      summary: Read a thread's list of on-demand hooks (reader)
      responses:
        "200": {$ref: "#/components/responses/ActiveHooks"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "503": {$ref: "#/components/responses/Unavailable"}
    put:
      operationId: putActiveHooks
      tags: [hooks]
      summary: Replace a thread's list of on-demand hooks (admin)
      parameters: [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/DryRun"}]
      requestBody: {$ref: "#/components/requestBodies/ActiveHooks"}
      responses:
        "200": {$ref: "#/components/responses/ActiveHooks"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: deleteActiveHooks
      tags: [hooks]
      summary: Remove a thread's list of on-demand hooks (admin)
      parameters: [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/DryRun"}]
      responses:
        "204": {description: Done.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v2/tools:
    get:
      operationId: listTools
      tags: [tools]
      summary: List the tool catalog (reader)
      parameters: [{$ref: "#/components/parameters/Cursor"}, {$ref: "#/components/parameters/Limit"}]
      responses:
        "200": {$ref: "#/components/responses/Tools"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v2/tools/{name}:
    parameters:
      - {name: name, in: path, required: true, description: "The tool, in any letter case. It may hold slashes.", schema: {$ref: "#/components/schemas/Name"}}
    get:
      operationId: getTool
      tags: [tools]
      summary: Read a tool (reader)
      responses:
        "200": {$ref: "#/components/responses/Tool"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Damaged"}
        "503": {$ref: "#/components/responses/Unavailable"}
    put:
      operationId: putTool
      tags: [tools]
      summary: Add a tool, or change the fields that the body names (admin)
      parameters: [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/DryRun"}]
      requestBody: {$ref: "#/components/requestBodies/Tool"}
      responses:
        "200": {$ref: "#/components/responses/Tool"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: deleteTool
      tags: [tools]
      summary: Remove an added tool, or undo the changes to a built-in one (admin)
      parameters: [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/DryRun"}]
      responses:
        "204": {description: Done.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Damaged"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v2/tokens:
    get:
      operationId: listTokens
      tags: [tokens]
      summary: List the tokens in force (admin)
      parameters: [{$ref: "#/components/parameters/Cursor"}, {$ref: "#/components/parameters/Limit"}]
      responses:
        "200": {$ref: "#/components/responses/Tokens"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "503": {$ref: "#/components/responses/Unavailable"}
    post:
      operationId: createToken
      tags: [tokens]
      summary: Issue a token (admin)
      description: Only this reply holds the secret. A dry run answers 200, without one.
      parameters: [{$ref: "#/components/parameters/DryRun"}]
      requestBody: {$ref: "#/components/requestBodies/Token"}
      responses:
        "201": {$ref: "#/components/responses/Token"}
        "200": {$ref: "#/components/responses/Token"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v2/tokens/{id}:
    parameters:
      - {name: id, in: path, required: true, description: "The token's id, not its secret.", schema: {$ref: "#/components/schemas/Name"}}
    get:
      operationId: getToken
      tags: [tokens]
      summary: Describe a token (admin)
      responses:
        "200": {$ref: "#/components/responses/Token"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Damaged"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: revokeToken
      tags: [tokens]
      summary: Revoke a token (admin)
      parameters: [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/DryRun"}]
      responses:
        "204": {description: Done.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Damaged"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v2/documents:
    get:
      operationId: listDocuments
      tags: [workbench]
      summary: Read every document but tokens and threads, as stored (reader)
      responses:
        "200":
          description: The documents.
          content: {application/json: {schema: {$ref: "#/components/schemas/Documents"}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}
    post:
      operationId: applyDocuments
      tags: [workbench]
      summary: Replace and delete documents, all or none (admin)
      parameters: [{$ref: "#/components/parameters/DryRun"}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Documents"}}}
      responses:
        "200":
          description: The revision after the last change.
          content: {application/json: {schema: {type: object, required: [revision], properties: {revision: {type: integer, format: int64}}}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v2/lint:
    get:
      operationId: lint
      tags: [workbench]
      summary: Check those documents (reader)
      responses:
        "200":
          description: The findings.
          content:
            application/json:
              schema:
                type: object
                required: [value]
                properties:
                  value: {type: array, items: {type: object, required: [document, place, check, message, fix]}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Damaged"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v1/grants:
    get:
      operationId: listGrants
      tags: [approvals]
      summary: List the grants in force, the first to end first (reader)
      parameters: [{$ref: "#/components/parameters/Cursor"}, {$ref: "#/components/parameters/Limit"}]
      responses:
        "200":
          description: A page of grants.
          content:
            application/json:
              schema:
                type: object
                required: [value]
                properties:
                  value: {type: array, items: {$ref: "#/components/schemas/Grant"}}
                  nextCursor: {type: string, description: Absent on the last page.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v1/grants/{threadId}/{id}:
    parameters: [{$ref: "#/components/parameters/ThreadId"}, {$ref: "#/components/parameters/ApprovalId"}]
    delete:
      operationId: takeGrantBack
      tags: [approvals]
      summary: End a grant and its approval (approver or user)
      parameters: [{$ref: "#/components/parameters/DryRun"}]
      responses:
        "204": {description: Done.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Damaged"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v1/approvals:
    get:
      operationId: listApprovals
      tags: [approvals]
      summary: List the pending approvals, oldest first (reader)
      parameters: [{$ref: "#/components/parameters/Cursor"}, {$ref: "#/components/parameters/Limit"}]
      responses:
        "200":
          description: A page of approvals.
          content: {application/json: {schema: {$ref: "#/components/schemas/Approvals"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v1/approvals/{threadId}:
    parameters: [{$ref: "#/components/parameters/ThreadId"}]
    get:
      operationId: listThreadApprovals
      tags: [approvals]
      summary: List a thread's pending approvals (reader)
      parameters: [{$ref: "#/components/parameters/Cursor"}, {$ref: "#/components/parameters/Limit"}]
      responses:
        "200":
          description: A page of approvals.
          content: {application/json: {schema: {$ref: "#/components/schemas/Approvals"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v1/approvals/{threadId}/{id}:
    parameters: [{$ref: "#/components/parameters/ThreadId"}, {$ref: "#/components/parameters/ApprovalId"}]
    get:
      operationId: getApproval
      tags: [approvals]
      summary: Read or wait for an approval (reader; runtime for its own)
      parameters:
        - {name: wait, in: query, description: "How long to wait while it is pending, such as 30s; 5m at most.", schema: {type: string}}
      responses:
        "200":
          description: The approval.
          content: {application/json: {schema: {$ref: "#/components/schemas/Approval"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v1/approvals/{threadId}/{id}/decision:
    parameters: [{$ref: "#/components/parameters/ThreadId"}, {$ref: "#/components/parameters/ApprovalId"}]
    post:
      operationId: decideApproval
      tags: [approvals]
      summary: Approve or reject (approver)
      parameters: [{$ref: "#/components/parameters/DryRun"}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ApprovalDecision"}}}
      responses:
        "200":
          description: The approval.
          content: {application/json: {schema: {$ref: "#/components/schemas/Approval"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v2/audit:
    get:
      operationId: findRecords
      tags: [audit]
      summary: Search or export the audit log, newest first (reader)
      description: A record must match all filters. An unknown parameter is refused.
      parameters:
        - {name: id, in: query, schema: {type: string, format: uuid}}
        - {name: decisionId, in: query, description: A decision and the further records of its request., schema: {type: string, format: uuid}}
        - {name: event, in: query, schema: {$ref: "#/components/schemas/AuditEvent"}}
        - {name: caller, in: query, schema: {type: string}}
        - {name: agentName, in: query, schema: {type: string}}
        - {name: threadId, in: query, schema: {type: string}}
        - {name: toolName, in: query, schema: {type: string}}
        - {name: toolUseId, in: query, schema: {type: string}}
        - {name: decision, in: query, schema: {type: string}}
        - {name: source, in: query, schema: {type: string}}
        - {name: hook, in: query, schema: {type: string}}
        - {name: approvalId, in: query, schema: {type: string}}
        - {name: traceId, in: query, schema: {type: string}}
        - {name: spanId, in: query, schema: {type: string}}
        - {name: correlationId, in: query, schema: {type: string}}
        - {name: revision, in: query, schema: {type: string}}
        - {name: hookFailed, in: query, schema: {type: boolean, enum: [true]}}
        - {name: shadow, in: query, description: Shadow rules would have given another verdict., schema: {type: boolean, enum: [true]}}
        - {name: shadowRule, in: query, description: The pattern of the rule that would have given it., schema: {type: string}}
        - {name: shadowDecision, in: query, description: The verdict that they would have given., schema: {type: string}}
        - {name: runMode, in: query, schema: {type: string}}
        - {name: verdict, in: query, description: Another name for decision., schema: {type: string}}
        - {name: rule, in: query, description: The pattern of the rule that decided., schema: {type: string}}
        - {name: command, in: query, description: "Part of the command, or of any other text in the input, in any case.", schema: {type: string}}
        - {name: partial, in: query, description: "Lets toolName, agentName, threadId, caller, hook, rule and shadowRule be any part of the text, in any case.", schema: {type: boolean}}
        - {name: since, in: query, description: "Inclusive: a time, a date, or how long ago, such as 7d.", schema: {type: string}}
        - {name: until, in: query, description: "Exclusive, in the same forms.", schema: {type: string}}
        - {name: format, in: query, description: "jsonl sends all matches, one to a line.", schema: {type: string, enum: [json, jsonl]}}
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/LogLimit"
      responses:
        "200":
          description: A page of records, or an export. The connection is broken if an export fails part way.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Records"}}
            application/x-ndjson: {}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Conflict"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v2/audit/follow:
    post:
      operationId: followRecords
      tags: [audit]
      summary: Get the audit records that have reached the store since a cursor (reader)
      description: >-
        It takes the filters of GET /api/v2/audit, except until, and changes nothing. A client that always
        sends the last nextCursor gets each record once, from any replica.
      parameters:
        - {name: since, in: query, description: "Where to start if there is no cursor. By default, that is the end of the log.", schema: {type: string}}
      requestBody:
        content:
          application/json:
            schema: {type: object, additionalProperties: false, properties: {cursor: {type: string}}}
      responses:
        "200":
          description: The next records, oldest first. There may be none.
          content:
            application/json:
              schema:
                type: object
                required: [value, nextCursor, more]
                properties:
                  value: {type: array, items: {$ref: "#/components/schemas/Record"}}
                  gaps: {type: array, items: {type: string}, description: What was removed or damaged before it could be read.}
                  nextCursor: {type: string}
                  more: {type: boolean, description: "More can be read at once, so there is no need to pause."}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v2/audit/verify:
    get:
      operationId: verifyAudit
      tags: [audit]
      summary: Check the hash chains (reader)
      parameters:
        - {name: head, in: query, description: Heads from the service's log that the chains must pass through., schema: {type: array, items: {type: string}}}
      responses:
        "200":
          description: The findings.
          content: {application/json: {schema: {$ref: "#/components/schemas/Verification"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v2/counts:
    parameters:
      - {name: per, in: query, schema: {type: string, enum: [thread, agent, caller, all]}}
      - {name: subject, in: query, description: "The thread, agent or caller. It is required with those values of per.", schema: {type: string}}
    get:
      operationId: listCounts
      tags: [counts]
      summary: List the counts of rules with after that have a call in their window (reader)
      parameters: [{$ref: "#/components/parameters/Cursor"}, {$ref: "#/components/parameters/Limit"}]
      responses:
        "200":
          description: A page of counts.
          content:
            application/json:
              schema:
                type: object
                required: [value]
                properties:
                  value: {type: array, items: {$ref: "#/components/schemas/Count"}}
                  nextCursor: {type: string}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: clearCounts
      tags: [counts]
      summary: Forget the calls in some counts (admin)
      parameters:
        - {name: everything, in: query, description: Clear every count. Either this or per is required., schema: {type: boolean}}
        - $ref: "#/components/parameters/DryRun"
      responses:
        "200":
          description: How many counts were cleared.
          content:
            application/json:
              schema: {type: object, required: [cleared], properties: {cleared: {type: integer}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v2/revisions:
    get:
      operationId: listRevisions
      tags: [history]
      summary: List the changes of documents, newest first (reader; admin for those of tokens)
      parameters:
        - {name: kind, in: query, schema: {$ref: "#/components/schemas/DocumentKind"}}
        - {name: name, in: query, schema: {type: string}}
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/LogLimit"
      responses:
        "200":
          description: A page of revisions.
          content: {application/json: {schema: {$ref: "#/components/schemas/Revisions"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v2/revisions/{revision}:
    parameters: [{$ref: "#/components/parameters/Revision"}]
    get:
      operationId: getRevision
      tags: [history]
      summary: Read one change with its document (reader)
      responses:
        "200":
          description: The revision.
          content: {application/json: {schema: {$ref: "#/components/schemas/Revision"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v2/revisions/{revision}/restore:
    parameters: [{$ref: "#/components/parameters/Revision"}]
    post:
      operationId: restoreRevision
      tags: [history]
      summary: Put a revision's document back (admin)
      parameters: [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/DryRun"}]
      responses:
        "200":
          description: The new revision.
          content: {application/json: {schema: {$ref: "#/components/schemas/Revision"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v2/revisions/{revision}/undo:
    parameters: [{$ref: "#/components/parameters/Revision"}]
    post:
      operationId: undoRevision
      tags: [history]
      summary: Take one change out, and keep the later ones (admin)
      parameters: [{$ref: "#/components/parameters/IfMatch"}, {$ref: "#/components/parameters/DryRun"}]
      responses:
        "200":
          description: The new revision.
          content: {application/json: {schema: {$ref: "#/components/schemas/Revision"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Damaged"}
        "412": {$ref: "#/components/responses/Changed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /healthz:
    get:
      operationId: health
      tags: [operations]
      summary: The process is running
      security: []
      responses:
        "200":
          description: It is.
          content:
            application/json:
              schema: {type: object, required: [status], properties: {status: {type: string, enum: [ok]}}}

  /readyz:
    get:
      operationId: ready
      tags: [operations]
      summary: There is a usable policy, decisions can be recorded, and shutdown has not begun
      security: []
      responses:
        "200":
          description: There is.
          content:
            application/json:
              schema:
                type: object
                required: [status, revision, stale]
                properties:
                  status: {type: string, enum: [ready]}
                  revision: {type: integer, format: int64}
                  stale: {type: boolean}
        "503": {$ref: "#/components/responses/Unavailable"}

  /metrics:
    get:
      operationId: metrics
      tags: [operations]
      summary: Prometheus metrics
      security: []
      responses:
        "200": {description: The metrics., content: {text/plain: {schema: {type: string}}}}

  /openapi.yaml:
    get:
      operationId: openapi
      tags: [operations]
      summary: This description
      security: []
      responses:
        "200": {description: The description., content: {application/yaml: {schema: {type: object}}}}

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}

  parameters:
    IfMatch: {name: If-Match, in: header, description: "The ETag that the document must have, or * for any.", schema: {type: string}}
    DryRun: {name: dryRun, in: query, description: Check the request and store nothing., schema: {type: boolean}}
    Cursor: {name: cursor, in: query, description: The nextCursor of the page before., schema: {type: string}}
    Limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 1000}}
    LogLimit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
    ThreadId: {name: threadId, in: path, required: true, schema: {$ref: "#/components/schemas/Name"}}
    ApprovalId: {name: id, in: path, required: true, description: The approval_id from /decide., schema: {type: string}}
    Revision: {name: revision, in: path, required: true, schema: {type: integer, format: int64}}

  headers:
    ETag: {required: true, description: The version of the stored document., schema: {type: string}}
    RetryAfter: {required: true, description: Seconds to wait before trying again., schema: {type: integer}}

  requestBodies:
    Hook:
      required: true
      content:
        application/json: {schema: {$ref: "#/components/schemas/Hook"}}
        application/yaml: {schema: {$ref: "#/components/schemas/Hook"}}
    Agent:
      required: true
      content:
        application/json: {schema: {$ref: "#/components/schemas/Agent"}}
        application/yaml: {schema: {$ref: "#/components/schemas/Agent"}}
    ActiveHooks:
      required: true
      content:
        application/json: {schema: {$ref: "#/components/schemas/ActiveHooks"}}
        application/yaml: {schema: {$ref: "#/components/schemas/ActiveHooks"}}
    GlobalRules:
      required: true
      content:
        application/json: {schema: {$ref: "#/components/schemas/GlobalRulesInput"}}
        application/yaml: {schema: {$ref: "#/components/schemas/GlobalRulesInput"}}
    NarrowRules:
      required: true
      content:
        application/json: {schema: {$ref: "#/components/schemas/NarrowRulesInput"}}
        application/yaml: {schema: {$ref: "#/components/schemas/NarrowRulesInput"}}
    Patch:
      required: true
      content:
        application/json: {schema: {$ref: "#/components/schemas/Patch"}}
        application/yaml: {schema: {$ref: "#/components/schemas/Patch"}}
    Settings:
      required: true
      content:
        application/json: {schema: {$ref: "#/components/schemas/Settings"}}
        application/yaml: {schema: {$ref: "#/components/schemas/Settings"}}
    Locks:
      required: true
      content:
        application/json: {schema: {$ref: "#/components/schemas/LocksInput"}}
        application/yaml: {schema: {$ref: "#/components/schemas/LocksInput"}}
    Tool:
      required: true
      content:
        application/json: {schema: {$ref: "#/components/schemas/Tool"}}
        application/yaml: {schema: {$ref: "#/components/schemas/Tool"}}
    Token:
      required: true
      content:
        application/json: {schema: {$ref: "#/components/schemas/TokenInput"}}
        application/yaml: {schema: {$ref: "#/components/schemas/TokenInput"}}

  responses:
    GlobalRules:
      description: The global rules.
      headers: {ETag: {$ref: "#/components/headers/ETag"}}
      content: {application/json: {schema: {$ref: "#/components/schemas/GlobalRules"}}}
    NarrowRules:
      description: The allows of an agent or a thread.
      headers: {ETag: {$ref: "#/components/headers/ETag"}}
      content: {application/json: {schema: {$ref: "#/components/schemas/NarrowRules"}}}
    Settings:
      description: The settings.
      headers: {ETag: {$ref: "#/components/headers/ETag"}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Settings"}}}
    Locks:
      description: The locks.
      headers: {ETag: {$ref: "#/components/headers/ETag"}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Locks"}}}
    Tool:
      description: The tool.
      headers: {ETag: {$ref: "#/components/headers/ETag"}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Tool"}}}
    Tools:
      description: A page of tools.
      content: {application/json: {schema: {$ref: "#/components/schemas/Tools"}}}
    Token:
      description: The token.
      headers: {ETag: {$ref: "#/components/headers/ETag"}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Token"}}}
    Tokens:
      description: A page of tokens.
      content: {application/json: {schema: {$ref: "#/components/schemas/Tokens"}}}
    Hook:
      description: The hook.
      headers: {ETag: {$ref: "#/components/headers/ETag"}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Hook"}}}
    Hooks:
      description: A page of hooks.
      content: {application/json: {schema: {$ref: "#/components/schemas/Hooks"}}}
    Agent:
      description: The custom agent.
      headers: {ETag: {$ref: "#/components/headers/ETag"}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Agent"}}}
    Agents:
      description: A page of custom agents.
      content: {application/json: {schema: {$ref: "#/components/schemas/Agents"}}}
    ActiveHooks:
      description: The on-demand hooks that are switched on.
      headers: {ETag: {$ref: "#/components/headers/ETag"}}
      content: {application/json: {schema: {$ref: "#/components/schemas/ActiveHooks"}}}
    Trial:
      description: How the run went.
      content: {application/json: {schema: {$ref: "#/components/schemas/Trial"}}}
    BadRequest:
      description: The request has faults. Nothing was changed.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Unauthorized:
      description: The token is missing, unknown, revoked or expired.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Forbidden:
      description: The token's role or binding does not permit this.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    NotFound:
      description: The path names something that does not exist.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Damaged:
      description: A stored document cannot be read. PUT or DELETE repairs it.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Conflict:
      description: The approval is no longer pending, or something stored is damaged.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Changed:
      description: If-Match does not name the present version.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    TooLarge:
      description: The body is larger than 8 MiB.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Unavailable:
      description: The store is out of reach, there is no usable policy, or the service is overloaded.
      headers: {Retry-After: {$ref: "#/components/headers/RetryAfter"}}
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}

  schemas:
    Refusal:
      allOf:
        - $ref: "#/components/schemas/Problem"
        - required: [decision, reason]
    Name: {type: string, minLength: 1, maxLength: 512}
    Time: {type: string, format: date-time}
    Duration: {type: string, description: "A number and its unit, such as 90m, 2h or 30d."}
    RunMode: {type: string, description: "Review, Autonomous (or Automatic) or ReadOnly, in any letter case."}
    Role: {type: string, enum: [runtime, reader, approver, user, author, admin]}
    Groups:
      type: array
      description: For conditions and approvers. No group may be named self.
      maxItems: 64
      items: {$ref: "#/components/schemas/Name"}
    Approvers:
      type: array
      description: Limits who may decide to admins, and those who are in one group of each list.
      items: {type: array, items: {type: string}}
    Approver:
      type: object
      description: The groups of whoever approved, which must satisfy the rules at each use. Absent for an admin.
      properties:
        groups: {type: array, items: {type: string}}
    Context:
      type: object
      nullable: true
      description: Where the call starts, for conditions. A key or a value has up to 1,024 bytes. The value ? is one that the caller could not find out.
      example: {kubeContext: prod}
      maxProperties: 32
      additionalProperties: {type: string, maxLength: 1024}
    Warnings:
      type: array
      description: Parts of a write that will not act as written. Ignored in a request.
      items: {type: string}

    Call:
      type: object
      description: Unknown fields matter only to hooks. Duplicate keys are refused at any depth.
      properties:
        hook_event_name: {$ref: "#/components/schemas/Event"}
        tool_name: {type: string, maxLength: 512, description: Required for PreToolUse and PostToolUse.}
        tool_input: {type: object, nullable: true}
        agent_name: {type: string, maxLength: 512, nullable: true}
        thread_id: {type: string, maxLength: 512, nullable: true}
        run_mode: {$ref: "#/components/schemas/RunMode"}
        requires_approval: {type: boolean, nullable: true, description: The runtime's own Ask flag for this tool.}
        cwd: {type: string, maxLength: 4096, nullable: true, description: The folder that relative paths start from.}
        home: {type: string, maxLength: 4096, nullable: true, description: "The absolute path that ~ and $HOME stand for."}
        context: {$ref: "#/components/schemas/Context"}
        tool_digest:
          type: string
          maxLength: 512
          nullable: true
          description: From an MCP proxy, the digest of the tool's definition. A pinned tool is denied if it differs, and gets 428 for "unknown".
        tool_use_id: {type: string, maxLength: 512, nullable: true, description: The runtime's id for this call.}
        request_approval: {type: boolean, nullable: true, description: Have an ask come with an approval_id. Needs thread_id.}
        approval_id: {type: string, maxLength: 512, nullable: true, description: Use this approval for the call.}
        fixed_result:
          type: boolean
          default: false
          description: The caller cannot replace the tool's result, so a search is judged as a walk of its folder before it runs.
        preliminary:
          type: boolean
          default: false
          description: The runtime will ask about the same call again before it runs, so this request adds to no count.
        tool_result: {description: For PostToolUse., nullable: true}
        tool_succeeded: {type: boolean, default: true, description: PostToolUse hooks run only on success.}
        final_output: {type: string, description: For Stop.}
        stop_rejection_count: {type: integer, description: How often Stop hooks have rejected the response so far.}
        stop_hook_active: {type: boolean}
        transcript: {type: string, description: "The conversation so far, for hooks."}
    Verdict:
      type: object
      additionalProperties: false
      required: [decision, reason, source, revision, stale]
      properties:
        decision: {type: string, enum: [allow, ask, deny]}
        reason: {type: string}
        source: {type: string, enum: [unavailable, tool, guard, mode, hook, policy, unresolved, default, identity, approval, max_rejections]}
        rule: {$ref: "#/components/schemas/Match"}
        hook: {type: string, description: The hook that decided.}
        override:
          type: object
          description: The deny or confirm rule that a hook has beaten.
          required: [hook, rule]
          properties:
            hook: {type: string}
            rule: {$ref: "#/components/schemas/Match"}
        additional_context: {type: string, description: What hooks want the agent to know.}
        substitute_result: {description: What a blocking hook hands back in place of the tool's result.}
        hook_runs: {type: array, description: With explain., items: {$ref: "#/components/schemas/HookRun"}}
        skipped_hooks: {type: array, description: The hooks that a dry run left out., items: {type: string}}
        auto_approved: {type: boolean, description: Autonomous mode turned an ask into an allow.}
        updated_input: {type: object, description: The input to run in place of the one sent.}
        explain:
          type: object
          required: [commands]
          properties:
            commands: {type: array, items: {$ref: "#/components/schemas/Finding"}}
        approvers: {$ref: "#/components/schemas/Approvers"}
        self_may_approve: {type: boolean, description: The person at the agent's keyboard may settle this ask in the runtime's own prompt.}
        shadow: {$ref: "#/components/schemas/Shadow"}
        approval_id: {type: string}
        decision_id: {type: string, format: uuid, description: "The audit record. Absent in a dry run, and where the verdict is a deny because it cannot be recorded."}
        revision: {type: integer, format: int64}
        stale: {type: boolean, description: "The store is out of reach, so the policy may be out of date."}
        dry_run: {type: boolean}
    Shadow:
      type: object
      description: The verdict with the shadow rules in force, where that is another.
      additionalProperties: false
      required: [decision]
      properties:
        decision: {type: string, enum: [allow, ask, deny]}
        rule: {$ref: "#/components/schemas/Match"}
    Match:
      type: object
      additionalProperties: false
      required: [scope, effect, pattern]
      properties:
        scope: {type: string, enum: [global, agent, thread]}
        effect: {type: string, enum: [allow, ask, confirm, deny]}
        pattern: {type: string}
        matched: {type: string, description: The canonical command or the argument.}
        possible: {type: boolean, description: The rule does not match but cannot be ruled out.}
        condition: {type: string, description: "The rule's when and after in words, in an explanation."}
    Finding:
      type: object
      additionalProperties: false
      required: [command, rules]
      properties:
        command: {type: string}
        unresolved: {type: string, description: Why the command cannot be known.}
        free: {type: boolean, description: The command needs no allow rule.}
        effects:
          type: array
          description: The files and hosts that it touches, at most 100.
          items:
            type: object
            additionalProperties: false
            required: [kind, target]
            properties:
              kind: {type: string, enum: [reads, writes, deletes, connects, lists]}
              target: {type: string, description: "A resolved path, which may have wildcards, or a host. An ellipsis is an unknown part."}
              possible: {type: boolean, description: "The call names it, but what it does with it is not known."}
        rules: {type: array, items: {$ref: "#/components/schemas/Match"}}
        unmet:
          type: array
          description: The rules whose pattern matches, but whose when or after keeps them from applying.
          items: {$ref: "#/components/schemas/Match"}

    Evaluation:
      type: object
      properties:
        subject: {type: object, description: Its id is the agent., properties: {type: {type: string}, id: {type: string}}}
        action: {type: object, description: Any name stands for calling the tool., properties: {name: {type: string}}}
        resource:
          type: object
          properties:
            type: {type: string}
            id: {type: string, description: The tool.}
            properties: {type: object, properties: {arguments: {description: The tool's input.}}}
        context:
          type: object
          description: Takes thread_id, run_mode, cwd, home, tool_use_id, requires_approval, request_approval and approval_id as /decide does. Its other members, except time, are the context that conditions see.
          properties:
            accepts_updated_input: {type: boolean, description: "Without it, a call whose input the policy changes is false."}
    Evaluations:
      allOf:
        - $ref: "#/components/schemas/Evaluation"
        - type: object
          properties:
            evaluations: {type: array, maxItems: 1000, items: {$ref: "#/components/schemas/Evaluation"}}
            options:
              type: object
              properties:
                evaluations_semantic: {type: string, enum: [execute_all, deny_on_first_deny, permit_on_first_permit]}
    Evaluated:
      type: object
      required: [decision, context]
      properties:
        decision: {type: boolean, description: True only for an allow.}
        context:
          oneOf:
            - $ref: "#/components/schemas/Verdict"
            - type: object
              required: [error]
              properties:
                error: {type: object, properties: {status: {type: integer}, message: {type: string}}}
    EvaluatedMany:
      type: object
      required: [evaluations]
      properties:
        evaluations: {type: array, items: {$ref: "#/components/schemas/Evaluated"}}

    Pattern: {type: string, minLength: 1, maxLength: 4096}
    Patterns:
      oneOf:
        - $ref: "#/components/schemas/Pattern"
        - {type: array, minItems: 1, items: {$ref: "#/components/schemas/Pattern"}}
    After:
      type: object
      description: Holds a deny, confirm or ask rule back until enough calls have been allowed.
      additionalProperties: false
      properties:
        pattern: {$ref: "#/components/schemas/Patterns"}
        calls: {type: integer, minimum: 1, maximum: 10000, default: 1}
        within: {type: string, default: 24h, description: "A sliding window, up to 30d."}
        per: {type: string, enum: [thread, agent, caller, all], default: thread}
    Rules:
      type: array
      maxItems: 1000
      items:
        oneOf:
          - $ref: "#/components/schemas/Pattern"
          - type: object
            additionalProperties: false
            required: [pattern]
            properties:
              pattern: {$ref: "#/components/schemas/Patterns"}
              reason: {type: string, maxLength: 4096}
              readOnly: {type: boolean, description: "Limits the rule to what is known to only read or, if false, to all else."}
              except: {type: array, items: {$ref: "#/components/schemas/Pattern"}}
              expiresAt: {$ref: "#/components/schemas/Time"}
              when: {type: string, maxLength: 2000, description: A condition in CEL., example: 'context.kubeContext == "prod"'}
              after: {$ref: "#/components/schemas/After"}
              approvers:
                description: "On a confirm or ask rule, the groups that may decide beside admins. self is the person at the agent's keyboard."
                oneOf:
                  - $ref: "#/components/schemas/Name"
                  - {type: array, minItems: 1, items: {$ref: "#/components/schemas/Name"}}
              shadow: {type: boolean, description: "The rule never decides, and verdicts say what it would have done."}
              silence: {type: object, description: "Lint checks to pass over, each with a reason.", additionalProperties: {type: string}}
    Lists:
      type: object
      additionalProperties: false
      minProperties: 1
      properties:
        allow: {$ref: "#/components/schemas/Rules"}
        ask: {$ref: "#/components/schemas/Rules"}
        confirm: {$ref: "#/components/schemas/Rules"}
        deny: {$ref: "#/components/schemas/Rules"}
    GlobalRules:
      type: object
      additionalProperties: false
      required: [permissions]
      properties:
        permissions: {$ref: "#/components/schemas/Lists"}
        warnings: {$ref: "#/components/schemas/Warnings"}
    GlobalRulesInput:
      oneOf:
        - $ref: "#/components/schemas/GlobalRules"
        - $ref: "#/components/schemas/Lists"
    NarrowRules:
      type: object
      additionalProperties: false
      required: [allow]
      properties:
        allow: {$ref: "#/components/schemas/Rules"}
        ttl: {type: string, writeOnly: true, description: "Sets expiresAt from now, such as 2h."}
        expiresAt: {$ref: "#/components/schemas/Time"}
        grants:
          type: array
          description: A thread's remembered approvals. A PUT keeps those whose approvalId it names, as they are stored, and takes the others back.
          items: {$ref: "#/components/schemas/Grant"}
        warnings: {$ref: "#/components/schemas/Warnings"}
    Grant:
      type: object
      required: [approvalId]
      properties:
        threadId: {type: string, description: Only in the list of all grants.}
        approvalId: {type: string}
        approvedBy: {type: string}
        approver: {$ref: "#/components/schemas/Approver"}
        pattern: {type: string, description: The allow that the call gets. A PATCH that removes it takes the grant back.}
        binding: {type: string, description: "A hash of the caller, agent, thread, tool, cwd, home, context and input."}
        expiresAt: {$ref: "#/components/schemas/Time"}
        requester: {type: string}
        agentName: {type: string}
        cwd: {type: string}
    NarrowRulesInput:
      oneOf:
        - $ref: "#/components/schemas/NarrowRules"
        - type: object
          required: [permissions]
          properties:
            permissions: {$ref: "#/components/schemas/NarrowRules"}
    Patch:
      type: object
      additionalProperties: false
      minProperties: 1
      description: Removes by pattern, then adds. Adding never shortens a rule that is there.
      properties:
        add: {$ref: "#/components/schemas/Lists"}
        remove: {$ref: "#/components/schemas/Lists"}

    Settings:
      type: object
      additionalProperties: false
      properties:
        profile: {type: string, enum: [safe, azure]}
        guards:
          type: object
          additionalProperties: false
          properties:
            azDelete: {type: boolean}
            azKeyVault: {type: boolean}
            subscriptionId: {type: boolean}
            locks: {type: boolean}
            self: {type: boolean}
        accessLevel: {type: string, nullable: true, enum: [Low, Reader, High, Privileged, null]}
        unresolved: {type: string, enum: [deny, ask]}
        warnings: {$ref: "#/components/schemas/Warnings"}
    LockList:
      type: array
      items:
        type: object
        required: [id, level]
        properties:
          id: {type: string}
          name: {type: string}
          level: {type: string, example: ReadOnly}
    Locks:
      type: object
      additionalProperties: false
      required: [value]
      properties:
        value: {$ref: "#/components/schemas/LockList"}
    LocksInput:
      oneOf:
        - $ref: "#/components/schemas/Locks"
        - $ref: "#/components/schemas/LockList"

    Tool:
      type: object
      additionalProperties: false
      properties:
        name: {$ref: "#/components/schemas/Name"}
        enabled: {type: boolean}
        readOnly: {type: boolean}
        requiresApproval: {type: boolean}
        kind: {type: string, enum: [shell, text, sql, path, url, none]}
        argument: {type: string, description: The input field that patterns match.}
        lockedParameters: {type: object, nullable: true, description: Values forced into the input. Empty or null removes them.}
        effects:
          type: object
          nullable: true
          description: What the tool does with the file or URL in each of these input fields. Empty or null removes them.
          additionalProperties: {type: string, enum: [reads, writes, deletes, connects]}
        digest:
          type: string
          nullable: true
          pattern: "^(sha256:[0-9a-f]{64})?$"
          description: Pins an MCP tool's definition, as pdp mcp import found it. Empty or null removes the pin.
        nature: {type: string, enum: [reads, writes, either], description: Follows from readOnly.}
        builtIn: {type: boolean, description: Ignored in a request.}
        warnings: {$ref: "#/components/schemas/Warnings"}
    Tools:
      type: object
      required: [value]
      properties:
        value: {type: array, items: {$ref: "#/components/schemas/Tool"}}
        nextCursor: {type: string, description: Absent on the last page.}

    Event: {type: string, enum: [Start, PreToolUse, PostToolUse, Stop], description: A call's default is PreToolUse.}
    Objection: {type: string, enum: [deny, ask, allow], description: "With ask or allow, a prompt hook's objection to a call becomes an ask."}
    HookSpec:
      type: object
      additionalProperties: false
      properties:
        name: {type: string, description: Tells a custom agent's hooks apart.}
        type: {type: string, enum: [prompt, command], default: prompt}
        prompt: {type: string, maxLength: 65536}
        script: {type: string, maxLength: 65536}
        command: {type: string, maxLength: 65536}
        matcher: {type: string, maxLength: 4096}
        timeout: {type: integer, minimum: 1, maximum: 300, default: 30}
        failMode: {type: string, enum: [allow, block]}
        maxRejections: {type: integer, minimum: 1, maximum: 25, default: 3}
        model: {type: string}
        overridePolicy: {type: boolean}
        permissionDecision: {$ref: "#/components/schemas/Objection"}
    Hook:
      type: object
      additionalProperties: false
      required: [properties]
      properties:
        name: {$ref: "#/components/schemas/Name"}
        type: {type: string, example: GlobalHook}
        tags: {description: Kept as sent.}
        properties:
          type: object
          additionalProperties: false
          required: [eventType, hook]
          properties:
            eventType: {$ref: "#/components/schemas/Event"}
            activationMode: {type: string, enum: [always, onDemand], default: always}
            enabled: {type: boolean, default: true}
            description: {type: string}
            permissionDecision: {$ref: "#/components/schemas/Objection"}
            hook: {$ref: "#/components/schemas/HookSpec"}
        warnings: {$ref: "#/components/schemas/Warnings"}
    Hooks:
      type: object
      required: [value]
      properties:
        value: {type: array, items: {$ref: "#/components/schemas/Hook"}}
        nextCursor: {type: string, description: Absent on the last page.}
    Agent:
      type: object
      description: Further fields, here and in properties, are kept as sent.
      required: [properties]
      properties:
        name: {$ref: "#/components/schemas/Name"}
        properties:
          type: object
          properties:
            hooks:
              type: object
              description: A list for each event.
              additionalProperties: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/HookSpec"}}
        warnings: {$ref: "#/components/schemas/Warnings"}
    Agents:
      type: object
      required: [value]
      properties:
        value: {type: array, items: {$ref: "#/components/schemas/Agent"}}
        nextCursor: {type: string, description: Absent on the last page.}
    ActiveHooks:
      type: object
      additionalProperties: false
      required: [active]
      properties:
        active: {type: array, items: {$ref: "#/components/schemas/Name"}}
    HookRun:
      type: object
      required: [hook, outcome, durationMs]
      properties:
        hook: {type: string}
        outcome: {type: string, enum: [none, allow, ask, block, error, timeout, overloaded, cancelled]}
        reason: {type: string, description: "The hook's own, or the cause of its failure."}
        rewrote: {type: boolean}
        durationMs: {type: number}
    Trial:
      allOf:
        - $ref: "#/components/schemas/HookRun"
        - type: object
          required: [matched, exitCode, output, stderr]
          properties:
            matched: {type: boolean, description: The matcher matches the sample's tool.}
            exitCode: {type: integer}
            output: {type: string}
            stderr: {type: string}

    TokenInput:
      type: object
      additionalProperties: false
      required: [name, role]
      properties:
        name: {$ref: "#/components/schemas/Name"}
        role: {$ref: "#/components/schemas/Role"}
        groups: {$ref: "#/components/schemas/Groups"}
        ttl: {$ref: "#/components/schemas/Duration"}
        expiresAt: {$ref: "#/components/schemas/Time"}
        agentName: {$ref: "#/components/schemas/Name"}
        runMode: {$ref: "#/components/schemas/RunMode"}
    Token:
      type: object
      additionalProperties: false
      required: [id, name, role, createdAt]
      properties:
        id: {type: string}
        token: {type: string, description: "The secret, only in the reply that issues it."}
        name: {$ref: "#/components/schemas/Name"}
        role: {$ref: "#/components/schemas/Role"}
        groups: {$ref: "#/components/schemas/Groups"}
        agentName: {$ref: "#/components/schemas/Name"}
        runMode: {$ref: "#/components/schemas/RunMode"}
        createdAt: {$ref: "#/components/schemas/Time"}
        expiresAt: {$ref: "#/components/schemas/Time"}
    Tokens:
      type: object
      required: [value]
      properties:
        value: {type: array, items: {$ref: "#/components/schemas/Token"}}
        nextCursor: {type: string, description: Absent on the last page.}

    RecordedCall:
      type: object
      description: A call with its secrets masked.
      properties:
        agentName: {type: string}
        threadId: {type: string}
        toolName: {type: string}
        toolUseId: {type: string}
        input: {type: object}
        masked: {type: boolean, description: The input or the context had secrets.}
        cwd: {type: string}
        home: {type: string}
        runMode: {$ref: "#/components/schemas/RunMode"}
        requiresApproval: {type: boolean}
        fixedResult: {type: boolean}
        preliminary: {type: boolean}
        proxied: {type: boolean, description: The call came with a tool_digest.}
        context: {$ref: "#/components/schemas/Context"}
        traceId: {type: string}
        spanId: {type: string}
        correlationId: {type: string}
        source: {type: string}
        reason: {type: string}
        rule: {$ref: "#/components/schemas/Match"}
    Approval:
      allOf:
        - $ref: "#/components/schemas/RecordedCall"
        - type: object
          required: [id, status, requester, threadId, toolName, createdAt, expiresAt]
          properties:
            id: {type: string}
            status: {type: string, enum: [pending, approved, rejected, expired, used]}
            requester: {type: string}
            createdAt: {$ref: "#/components/schemas/Time"}
            expiresAt: {$ref: "#/components/schemas/Time"}
            rememberAs: {type: string, description: "The allow that rememberFor would grant to this call, if one would settle it."}
            summary: {type: boolean, description: "In a list, marks a long call. It has no input or rememberAs, and its other texts may be cut: read the approval itself before deciding."}
            inputPreview: {type: string, description: "In a summary, the start of the input's JSON."}
            inputBytes: {type: integer, description: "In a summary, the size of the input."}
            approvers: {$ref: "#/components/schemas/Approvers"}
            approver: {$ref: "#/components/schemas/Approver"}
            decidedBy: {type: string}
            decidedAt: {$ref: "#/components/schemas/Time"}
            decisionReason: {type: string}
            grantedUntil: {$ref: "#/components/schemas/Time"}
            usedAt: {$ref: "#/components/schemas/Time"}
            usedBy: {type: string, description: The tool_use_id of the call that used it.}
            warnings: {$ref: "#/components/schemas/Warnings"}
    Approvals:
      type: object
      required: [value]
      properties:
        value: {type: array, items: {$ref: "#/components/schemas/Approval"}}
        nextCursor: {type: string, description: Absent on the last page.}
    ApprovalDecision:
      type: object
      additionalProperties: false
      required: [decision]
      properties:
        decision: {type: string, enum: [approve, reject, approved, rejected]}
        reason: {type: string, maxLength: 4096, description: The agent is told the reason of a rejection.}
        rememberFor: {$ref: "#/components/schemas/Duration"}

    Count:
      type: object
      additionalProperties: false
      required: [id, per, pattern, within, calls, limit, fallsAt, expiresAt]
      properties:
        id: {type: string, description: Stands for the calls that count and the window.}
        per: {type: string, enum: [thread, agent, caller, all]}
        subject: {type: string, description: "The thread, agent or caller."}
        pattern: {type: string, description: Which calls count. A long one is cut short.}
        within: {type: string}
        calls: {type: integer, description: "The calls in the window. It stops at 100, or at limit if that is more."}
        limit: {type: integer, description: The most calls that any rule has asked about.}
        fallsAt: {type: string, format: date-time, description: When the oldest of those calls leaves the window.}
        expiresAt: {type: string, format: date-time, description: When the newest does.}

    AuditEvent: {type: string, enum: [ToolDecision, AgentToolExecution, AgentAzCliExecution, HookDecision, HookOverride, ApprovalDecision, ConfigChange, CountsCleared]}
    Record:
      allOf:
        - $ref: "#/components/schemas/RecordedCall"
        - type: object
          required: [id, event, time, caller, revision]
          properties:
            id: {type: string, format: uuid}
            event: {$ref: "#/components/schemas/AuditEvent"}
            time: {$ref: "#/components/schemas/Time"}
            caller: {type: string}
            callerName: {type: string, description: What conditions see as caller.name.}
            callerGroups: {type: array, items: {type: string}}
            shadow: {$ref: "#/components/schemas/Shadow"}
            decisionId: {type: string, format: uuid, description: The record of the same request that holds the verdict.}
            hookEvent: {$ref: "#/components/schemas/Event"}
            decision: {type: string, enum: [allow, ask, deny, approve, reject]}
            autoApproved: {type: boolean}
            hook: {type: string}
            hooks: {type: array, items: {$ref: "#/components/schemas/HookRun"}}
            updatedInput: {type: object}
            truncated: {type: boolean, description: "The input was over 64 KiB, and is kept as {sha256, bytes, start}; or the groups were, and the last are left out."}
            result: {description: "The tool's masked result, with --keep-results and only for admins.", nullable: true}
            resultBytes: {type: integer, description: The size of the result's JSON.}
            resultDigest: {type: string, description: A keyed hash of the result's JSON.}
            resultWithheld: {type: boolean, description: "The result and the hooks' reasons are left out, since only admins see them."}
            succeeded: {type: boolean}
            command: {type: string, description: The az command.}
            approvalId: {type: string}
            approvedBy: {type: string}
            grantedUntil: {$ref: "#/components/schemas/Time"}
            document:
              type: object
              required: [kind]
              properties:
                kind: {$ref: "#/components/schemas/DocumentKind"}
                name: {type: string}
                deleted: {type: boolean}
                restoredFrom: {type: integer, format: int64}
                undoes: {type: integer, format: int64}
            revision: {type: integer, format: int64}
            stale: {type: boolean}
    Records:
      type: object
      required: [value]
      properties:
        value: {type: array, items: {$ref: "#/components/schemas/Record"}}
        nextCursor: {type: string, description: Absent on the last page.}
    Verification:
      type: object
      required: [ok, chains]
      properties:
        ok: {type: boolean}
        chains:
          type: array
          items:
            type: object
            required: [head, batches, records]
            properties:
              head: {type: string, description: "chain:number:hash"}
              batches: {type: integer}
              records: {type: integer}
              removedThrough: {$ref: "#/components/schemas/Time"}
              faults: {type: array, items: {type: string}}

    DocumentKind: {type: string, enum: [global, agent, thread, tool, enforcement, locks, token, hook, customAgent, threadHooks]}
    Documents:
      type: object
      required: [value]
      properties:
        value:
          type: array
          items:
            type: object
            required: [kind]
            properties:
              kind: {$ref: "#/components/schemas/DocumentKind"}
              name: {type: string}
              version: {type: string, description: "In a write, the version that is replaced; without it, the document must be new."}
              document: {description: "In a write, leaving it out deletes the document."}
              text:
                type: string
                description: >-
                  The document as YAML or JSON with its author's comments. Only `document` is enforced: a text is given
                  out only as far as it says the same.
    Revision:
      type: object
      additionalProperties: false
      required: [revision, time, author, kind, changes]
      properties:
        revision: {type: integer, format: int64}
        time: {$ref: "#/components/schemas/Time"}
        author: {type: string}
        kind: {$ref: "#/components/schemas/DocumentKind"}
        name: {type: string}
        deleted: {type: boolean}
        changes:
          type: array
          items:
            type: object
            required: [path]
            properties:
              path: {type: string, example: deny}
              removed: {description: The field's old value or an item that left the list., nullable: true}
              added: {description: The new value or item., nullable: true}
        document: {description: As stored. Only where one revision is read.}
        warnings: {$ref: "#/components/schemas/Warnings"}
    Revisions:
      type: object
      required: [value]
      properties:
        value: {type: array, items: {$ref: "#/components/schemas/Revision"}}
        nextCursor: {type: string, description: Absent on the last page.}

    Problem:
      type: object
      description: RFC 9457 problem details. Only /decide adds decision, reason and source.
      additionalProperties: false
      required: [type, title, status, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        faults:
          type: array
          items:
            type: object
            required: [message]
            properties:
              place: {type: string, example: "permissions.deny[3]"}
              message: {type: string}
              line: {type: integer, description: "Where the mistake stands in a document's text, counting from 1."}
              column: {type: integer}
        decision: {type: string, enum: [deny]}
        reason: {type: string}
        source: {type: string, enum: [unavailable]}
