package main

func (in *invocation) buildPairs(p *project) (output, bool) {
	in.fail(p.manifest.File, "pairs are not supported")
	return output{}, false
}
