package history

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/config/document"
)

// CommentPath is the path of a change to a line of the comments.
const CommentPath = "comment"

// DiffComments lists the lines of comments that went and came between two texts.
func DiffComments(before, after string) (changes []Change) {
	if before == after {
		return nil
	}
	from, to := commentsOf(before), commentsOf(after)
	for _, line := range missing(from, to) {
		changes = append(changes, Change{Path: CommentPath, Removed: line})
	}
	for _, line := range missing(to, from) {
		changes = append(changes, Change{Path: CommentPath, Added: line})
	}
	return changes
}

func commentsOf(text string) (lines []jsontext.Value) {
	for _, line := range document.Comments([]byte(text)) {
		quoted, _ := json.Marshal(line) // It has been read as UTF-8.
		lines = append(lines, quoted)
	}
	return lines
}
