// Command runtime is the smallest agent runtime: it runs one shell command if pdp lets it.
//
//	PDP_URL=http://127.0.0.1:8080 PDP_TOKEN=… go run ./examples/runtime THREAD COMMAND
package main

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"time"
)

type input struct {
	Command string `json:"command"`
}

type call struct {
	Event           string `json:"hook_event_name"`
	Tool            string `json:"tool_name"`
	Input           input  `json:"tool_input"`
	Thread          string `json:"thread_id"`
	Cwd             string `json:"cwd"`
	Home            string `json:"home"`
	ID              string `json:"tool_use_id"`
	RequestApproval bool   `json:"request_approval"`
	ApprovalID      string `json:"approval_id"`
	Result          string `json:"tool_result"`
	Succeeded       bool   `json:"tool_succeeded"`
}

type reply struct {
	Decision     string `json:"decision"`
	Reason       string `json:"reason"`
	ApprovalID   string `json:"approval_id"`
	UpdatedInput *input `json:"updated_input"`
	Context      string `json:"additional_context"`
	Status       string `json:"status"`
	// Substitute has the shape of the result that was sent, which is a text here.
	Substitute any `json:"substitute_result"`
}

func main() {
	if len(os.Args) != 3 {
		fmt.Println("usage: runtime THREAD COMMAND")
		os.Exit(2)
	}
	output, err := runTool(os.Args[1], os.Args[2])
	if err != nil {
		fmt.Println("stopped:", err)
		os.Exit(1)
	}
	fmt.Print(output)
}

// runTool returns what the model may see. Any error means that it sees only that.
func runTool(thread, command string) (string, error) {
	cwd, err := os.Getwd()
	if err != nil {
		return "", err
	}
	c := call{
		Event: "PreToolUse", Tool: "Bash", Input: input{command}, Thread: thread, ID: rand.Text(),
		Cwd: cwd, Home: os.Getenv("HOME"), RequestApproval: true,
	}
	verdict, err := send("/decide", &c)

	if err == nil && verdict.Decision == "ask" {
		c.RequestApproval, c.ApprovalID = false, verdict.ApprovalID
		for approval := (reply{Status: "pending"}); err == nil && approval.Status == "pending"; {
			approval, err = send("/api/v1/approvals/"+url.PathEscape(thread)+"/"+c.ApprovalID+"?wait=30s", nil)
		}
		// Only this second verdict counts: it uses the approval up, and sees any deny added since.
		if err == nil {
			verdict, err = send("/decide", &c)
		}
	}
	if err := refusal(verdict, err); err != nil {
		return "", err
	}

	if verdict.UpdatedInput != nil {
		c.Input = *verdict.UpdatedInput
	}
	//nolint:gosec // Running it is the point.
	output, err := exec.Command("bash", "-c", c.Input.Command).CombinedOutput()

	c.Event, c.Result, c.Succeeded = "PostToolUse", string(output), err == nil
	after, err := send("/decide", &c)
	if kept, isText := after.Substitute.(string); err == nil && isText {
		c.Result = kept // A search, without the lines from protected files.
	} else if err := refusal(after, err); err != nil {
		return "", err
	}
	return c.Result + verdict.Context + after.Context, nil
}

func refusal(verdict reply, err error) error {
	if err == nil && verdict.Decision != "allow" {
		return errors.New(verdict.Reason)
	}
	return err
}

// send posts a call, or gets the path if there is none.
func send(path string, c *call) (r reply, _ error) {
	method, body := http.MethodGet, new(bytes.Buffer)
	if c != nil {
		method = http.MethodPost
		if err := json.NewEncoder(body).Encode(c); err != nil {
			return r, err
		}
	}
	request, err := http.NewRequest(method, os.Getenv("PDP_URL")+path, body) //nolint:gosec // The user's own setting.
	if err != nil {
		return r, err
	}
	request.Header.Set("Authorization", "Bearer "+os.Getenv("PDP_TOKEN"))
	response, err := (&http.Client{Timeout: time.Minute}).Do(request) //nolint:gosec // As above.
	if err != nil {
		return r, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return r, fmt.Errorf("pdp answered %s", response.Status)
	}
	err = json.NewDecoder(response.Body).Decode(&r)
	return r, err
}
