package query

import (
	"slices"
	"strconv"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
)

// field is a path that an expression reads.
type field struct {
	path     string
	from, to int
	common   *common

	list     bool // a function takes it as a list, so `contacts` is not their number
	extended bool // it is only the start of a longer path
}

// The functions that read a field are one for each type, so that mistakes show
// before anything is run. Nobody can type their names.
const (
	readNumber  = "a number"
	readInteger = "a whole number"
	readFlag    = "a switch"
	readText    = "a text"
	readAny     = "a field"
)

var functions = []string{"isNaN", "known"}

// patcher turns each path in an expression into a call that reads it.
type patcher struct {
	query  *Query
	own    []string // names that are not fields: functions and variables
	fields map[ast.Node]*field
}

func newPatcher(q *Query) *patcher {
	p := &patcher{query: q, own: slices.Clone(functions), fields: map[ast.Node]*field{}}
	if tree, err := parser.Parse(q.text); err == nil {
		ast.Find(tree.Node, func(node ast.Node) bool {
			if variable, ok := node.(*ast.VariableDeclaratorNode); ok {
				p.own = append(p.own, variable.Name)
			} else if call, ok := node.(*ast.CallNode); ok {
				p.own = append(p.own, call.Callee.String())
			}
			return false
		})
	}
	return p
}

// Visit sees a node after its children.
func (p *patcher) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		if !slices.Contains(p.own, n.Value) {
			p.replace(node, field{path: n.Value, from: n.Location().From, to: n.Location().To})
		}
	case *ast.MemberNode:
		start := p.fields[n.Node]
		if start == nil {
			return
		}
		longer := field{path: start.path, from: start.from, to: max(start.to, n.Property.Location().To)}
		switch step := n.Property.(type) {
		case *ast.StringNode:
			longer.path += "." + step.Value
		case *ast.IntegerNode:
			longer.path += "[" + strconv.Itoa(step.Value) + "]"
		default:
			p.asList(&n.Node)
			return
		}
		start.extended = true
		p.replace(node, longer)
	case *ast.BuiltinNode:
		if len(n.Arguments) > 0 {
			p.asList(&n.Arguments[0])
		}
	}
}

func (p *patcher) asList(node *ast.Node) {
	if f := p.fields[*node]; f != nil && slices.Contains([]string{"contacts", "joints", "events", "shapes", "ignores"}, f.path) {
		p.replace(node, field{path: f.path, from: f.from, to: f.to, list: true})
	}
}

func (p *patcher) replace(node *ast.Node, f field) {
	reader := readAny
	if c, ok := commonFields[f.path]; ok && !f.list {
		switch f.common = &c; {
		case c.number != nil:
			reader = readNumber
		case c.integer != nil:
			reader = readInteger
		case c.flag != nil:
			reader = readFlag
		default:
			reader = readText
		}
	}
	call := &ast.CallNode{Callee: &ast.IdentifierNode{Value: reader}, Arguments: []ast.Node{&ast.IntegerNode{Value: len(p.query.fields)}}}
	p.query.fields, p.fields[call] = append(p.query.fields, &f), &f
	ast.Patch(node, call)
}
