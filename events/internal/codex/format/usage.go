package format

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reentry/reentry/events/jsonl"
)

// Usage is the size of a request to the model and of its answer, in tokens. It is zero where the log has none.
type Usage struct {
	Input, Output int
	// Spent is the sum over the thread so far. Only a TokenCount has it.
	Spent int
}

type tokens struct {
	Input  jsonl.Raw `json:"input_tokens"`
	Output jsonl.Raw `json:"output_tokens"`
	Total  jsonl.Raw `json:"total_tokens"`
}

func (t *tokens) usage() Usage {
	return Usage{Input: max(0, count(t.Input)), Output: max(0, count(t.Output))}
}

func usageIn(value jsonl.Raw) Usage {
	var t tokens
	_ = value.Decode(&t) // What does not fit stays zero.
	return t.usage()
}

// counts is what a TokenCount record holds. It is null until the model has answered.
type counts struct {
	Last  tokens `json:"last_token_usage"`
	Total tokens `json:"total_token_usage"`
}

// Target implements jsonl.Varying, as that of Payload does.
func (c *counts) Target(kind jsontext.Kind) any {
	type fields counts
	if kind != '{' {
		return nil
	}
	return (*fields)(c)
}

func (c *counts) usage() Usage {
	usage := c.Last.usage()
	usage.Spent = count(c.Total.Total)
	return usage
}
