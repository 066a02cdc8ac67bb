package dom

// SetViewTransition marks a root element during a view transition. Its types are kept as states, which only custom elements have otherwise.
func (n *Node) SetViewTransition(isActive bool, types []string) {
	n.Set(Transitioning, isActive)
	if !isActive {
		types = nil
	}
	n.SetCustomStates(types)
}
