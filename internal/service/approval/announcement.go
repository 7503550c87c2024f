package approval

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/text/visible"
	"pdp/internal/wire"
)

// maxLine keeps a line inside Slack's 3,000 characters, and the whole inside Teams' 28 KB.
const maxLine = 2000

// An announcement is one body for three readers: Slack takes text and blocks,
// Teams type and attachments, and a program approval. Text from a call stands
// only where neither chat service looks for markup, mentions or links.
type announcement struct {
	Text        string            `json:"text"`
	Blocks      []slackSection    `json:"blocks"`
	Type        string            `json:"type"`
	Attachments []teamsAttachment `json:"attachments"`
	Event       string            `json:"event"`
	Approval    summary           `json:"approval"`
}

type summary struct {
	ID        string    `json:"id"`
	URL       string    `json:"url"`
	Requester string    `json:"requester"`
	AgentName string    `json:"agentName,omitzero"`
	ThreadID  string    `json:"threadId"`
	ToolName  string    `json:"toolName"`
	Input     string    `json:"input"`
	Reason    string    `json:"reason"`
	ExpiresAt time.Time `json:"expiresAt"`

	Approvers [][]string `json:"approvers,omitempty"`
}

type slackSection struct {
	Type string    `json:"type"`
	Text slackText `json:"text"`
}

type slackText struct {
	Type  string `json:"type"`
	Text  string `json:"text"`
	Emoji *bool  `json:"emoji,omitzero"`
}

type teamsAttachment struct {
	ContentType string `json:"contentType"`
	Content     card   `json:"content"`
}

type card struct {
	Type    string     `json:"type"`
	Version string     `json:"version"`
	Body    []richText `json:"body"`
	Actions []openLink `json:"actions,omitempty"`
}

type richText struct {
	Type    string    `json:"type"`
	Inlines []textRun `json:"inlines"`
}

type textRun struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type openLink struct {
	Type  string `json:"type"`
	Title string `json:"title"`
	URL   string `json:"url"`
}

func announcementOf(a *Approval, publicURL string) ([]byte, error) {
	s := summary{
		ID: a.ID, URL: strings.TrimSuffix(publicURL, "/") + wire.ApprovalPage(a.ThreadID, a.ID),
		Requester: a.Requester, AgentName: a.AgentName,
		ThreadID: a.ThreadID, ToolName: a.ToolName, Reason: line(a.Reason), ExpiresAt: a.ExpiresAt,
		Input: line(cmp.Or(a.InputPreview, string(a.Input))), Approvers: a.Approvers,
	}
	title := "A tool call needs approval by " + a.ExpiresAt.Format("15:04 MST") + "."
	body := announcement{Text: title, Type: "message", Event: "approval.requested", Approval: s}
	adaptive := card{Type: "AdaptiveCard", Version: "1.2"}
	who := fmt.Sprintf("Caller: %s. Agent: %s. Thread: %s.", s.Requester, cmp.Or(s.AgentName, "none"), s.ThreadID)
	texts := []string{title, line(who), line(s.ToolName) + " " + s.Input, s.Reason}
	if len(a.Context) > 0 {
		texts = append(texts, line("Context: "+a.DescribeContext()))
	}
	if len(a.Approvers) > 0 {
		texts = append(texts, line("It needs "+a.Needs()+"."))
	}
	for _, text := range append(texts, line(s.URL)) {
		plain := slackText{Type: "plain_text", Text: slackEscaper.Replace(text), Emoji: new(false)}
		body.Blocks = append(body.Blocks, slackSection{"section", plain})
		// Teams formats {{DATE(...)}} even in a text run.
		run := textRun{"TextRun", strings.ReplaceAll(text, "{{", "{ {")}
		adaptive.Body = append(adaptive.Body, richText{"RichTextBlock", []textRun{run}})
	}
	if publicURL != "" {
		// The address is the operator's, with the thread escaped, so it is safe as markup.
		link := "<" + slackEscaper.Replace(s.URL) + "|Open it>"
		body.Blocks[len(body.Blocks)-1].Text = slackText{Type: "mrkdwn", Text: link}
		adaptive.Actions = []openLink{{"Action.OpenUrl", "Open", s.URL}}
	}
	body.Attachments = []teamsAttachment{{"application/vnd.microsoft.card.adaptive", adaptive}}
	return json.Marshal(body, jsontext.EscapeForHTML(true))
}

// slackEscaper covers the three characters that Slack wants escaped in any text.
var slackEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// line shows invisible and direction-changing characters, and says where it cuts a text short.
func line(text string) string {
	var shown strings.Builder
	size := 0
	for _, r := range text {
		piece := visible.Rune(r)
		if size += len(slackEscaper.Replace(piece)); size > maxLine {
			return shown.String() + " … (cut short: read the whole call before you approve)"
		}
		shown.WriteString(piece)
	}
	return shown.String()
}
