package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Most scripts are one line of plain words, perhaps joined by | and &&. For these,
// this file builds the very tree that the parser would, in a tenth of its time.

const maxPlainBytes = 1024

// A plainWord holds all the nodes of a word, and a plainCall those of a command.
type plainWord struct {
	word  syntax.Word
	lit   syntax.Lit
	parts [1]syntax.WordPart
}

type plainCall struct {
	stmt syntax.Stmt
	call syntax.CallExpr
}

type plainParser struct {
	room   *Room
	source string
	at     int
	words  []plainWord
	args   []*syntax.Word
}

// parsePlain returns nil for any other script.
func parsePlain(room *Room, source string) *syntax.Stmt {
	if len(source) > maxPlainBytes {
		return nil
	}
	most := strings.Count(source, " ") + 1
	p := plainParser{room: room, source: source, words: room.plainWords.take(most), args: room.plainArgs.take(most)}
	stmt := p.joined(syntax.AndStmt, "&& ")
	if p.at < len(source) {
		return nil
	}
	return stmt
}

// joined reads a list of pipelines, or a pipeline of commands.
func (p *plainParser) joined(op syntax.BinCmdOperator, spelled string) (stmt *syntax.Stmt) {
	for opAt := 0; ; p.at += len(spelled) {
		var next *syntax.Stmt
		if op == syntax.AndStmt {
			next = p.joined(syntax.Pipe, "| ")
		} else {
			next = p.command()
		}
		if next == nil {
			return nil
		}
		if stmt != nil {
			next = &syntax.Stmt{Position: stmt.Position, Cmd: &syntax.BinaryCmd{OpPos: position(opAt), Op: op, X: stmt, Y: next}}
		}
		if stmt, opAt = next, p.at; !strings.HasPrefix(p.source[p.at:], spelled) {
			return stmt
		}
	}
}

func (p *plainParser) command() *syntax.Stmt {
	first, start := len(p.args), p.at
	for p.word() && p.at < len(p.source) && p.source[p.at] == ' ' {
		p.at++
	}
	if len(p.args) == first || p.at < len(p.source) && p.source[p.at-1] != ' ' || !isPlainProgram(p.words[first].lit.Value) {
		return nil
	}
	nodes := p.room.plainCalls.one()
	nodes.call.Args = p.args[first:len(p.args):len(p.args)]
	nodes.stmt.Position, nodes.stmt.Cmd = position(start), &nodes.call
	return &nodes.stmt
}

func (p *plainParser) word() bool {
	start, end := p.at, p.at
	for end < len(p.source) && isPlainByte(p.source[end]) {
		end++
	}
	quoted := end == start && strings.HasPrefix(p.source[start:], "'")
	if quoted {
		for end++; end < len(p.source) && p.source[end] != '\'' && ' ' <= p.source[end] && p.source[end] <= '~'; end++ {
			continue
		}
	}
	if end == start || quoted && !strings.HasPrefix(p.source[end:], "'") {
		return false
	}
	p.words = p.words[:len(p.words)+1]
	w := &p.words[len(p.words)-1]
	if p.at = end; quoted {
		w.parts[0] = &syntax.SglQuoted{Left: position(start), Right: position(end), Value: p.source[start+1 : end]}
		p.at++
	} else {
		w.lit.ValuePos, w.lit.ValueEnd, w.lit.Value = position(start), position(end), p.source[start:end]
		w.parts[0] = &w.lit
	}
	w.word.Parts, p.args = w.parts[:], append(p.args, &w.word)
	return true
}

func position(offset int) syntax.Pos { return syntax.NewPos(uint(offset), 1, uint(offset)+1) }

func isPlainByte(c byte) bool {
	// The bits spell %+,-./0-9:= and @A-Z_a-z. Unlike comparisons, they leave nothing to mispredict.
	const low, high = 1<<'%' | (1<<(':'+1) - 1<<'+') | 1<<'=', (1<<('Z'+1) - 1<<'@' | 1<<'_' | (1<<('z'+1) - 1<<'a')) >> 64
	return (uint64(low)>>c|uint64(high)>>(c-64))&1 != 0
}

func isPlainProgram(word string) bool {
	switch word {
	case "", "elif", "let", "declare", "local", "export", "readonly", "typeset", "nameref":
		return false
	}
	return !syntax.IsKeyword(word) && !strings.Contains(word, "=")
}
