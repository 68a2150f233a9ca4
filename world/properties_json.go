package world

import (
	"bytes"
	"encoding/json"
	"strconv"

	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// jsonNode shows an unknown key's value.
func jsonNode(text json.RawMessage) prop.Node {
	text = bytes.TrimSpace(text)
	switch {
	case !json.Valid(text):
		return prop.Node{Value: prop.Value{Form: prop.Unreadable, Text: "not JSON"}}
	case text[0] == '{':
		return jsonObject(text)
	case text[0] == '[':
		return jsonArray(text)
	case text[0] == 't' || text[0] == 'f':
		return prop.Node{Value: prop.BoolValue(text[0] == 't')}
	}
	if v, err := strconv.ParseInt(string(text), 10, 64); err == nil {
		return prop.Node{Value: prop.IntValue(v)}
	}
	if v, err := strconv.ParseUint(string(text), 10, 64); err == nil {
		return prop.Node{Value: prop.UintValue(v)}
	}
	if v, ok := jsonNumber(text); ok {
		return prop.Node{Value: prop.NumberValue(v)}
	}
	shown := string(text)
	_ = json.Unmarshal(text, &shown) // null stays as it is spelt
	return prop.Node{Value: prop.TextValue(shown)}
}

func jsonNumber(text json.RawMessage) (float64, bool) {
	if word := string(text); word == `"NaN"` || word == `"Infinity"` || word == `"-Infinity"` {
		text = text[1 : len(text)-1]
	}
	v, err := strconv.ParseFloat(string(text), 64)
	return v, err == nil
}

func jsonArray(text json.RawMessage) prop.Node {
	var items []json.RawMessage
	_ = json.Unmarshal(text, &items) // it is valid
	lanes := lo.FilterMap(items[:min(len(items), 4)], func(item json.RawMessage, _ int) (float64, bool) { return jsonNumber(item) })
	if len(lanes) >= 2 && len(lanes) == len(items) {
		return prop.Node{Value: prop.VectorValue(lanes...)}
	}
	return prop.ListOf("", len(items), func(i int) prop.Node { return jsonNode(items[i]) })
}

func jsonObject(text json.RawMessage) prop.Node {
	var members Extra
	decoder := json.NewDecoder(bytes.NewReader(text))
	_, _ = decoder.Token() // it is valid
	for decoder.More() {
		name, _ := decoder.Token()
		member := ExtraKey{Key: name.(string)}
		_ = decoder.Decode(&member.JSON)
		members = append(members, member)
	}
	// This is how scene JSON writes a raw enum or flags.
	if len(members) == 2 && members[0].Key == "value" && members[1].Key == "text" {
		if node := jsonNode(members[0].JSON); node.Form == prop.Integer || node.Form == prop.Unsigned {
			node.Names = []prop.Enumerator{{Name: jsonNode(members[1].JSON).String(), Value: node.Int}}
			return node
		}
	}
	return prop.Node{Len: len(members), Child: func(i int) prop.Node {
		node := jsonNode(members[i].JSON)
		node.Name = members[i].Key
		return node
	}}
}
