package events

// Extras is what a comparison needs to know of an item, besides its text.
type Extras struct {
	// Media names each part that the text leaves out by its sort and a hash, as in "image 1a2b3c4d".
	Media []string
	// Ending is what a result tells the model about its call.
	Ending Ending
	// Once is true for an instruction that a host never sends a second time, such as a hook's output.
	Once bool
}

// Ending says how a call ended. It is empty if the result does not tell.
type Ending string

// The endings.
const (
	Succeeded Ending = "succeeded"
	Failed    Ending = "failed"
)

// EndingOf returns the ending of a result that has an error flag.
func EndingOf(isError bool) Ending {
	if isError {
		return Failed
	}
	return Succeeded
}
