// Package pdp holds the files at the root of the repository that the binary carries.
package pdp

import _ "embed"

// OpenAPI is the description of the HTTP API.
//
//go:embed openapi.yaml
var OpenAPI string
