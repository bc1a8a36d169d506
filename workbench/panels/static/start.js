// What each widget does once its code has loaded.

// Or JupyterLab would take Enter, Space and letters as commands to the notebook.
globalThis.workbenchKeepsKeys ??= ({ target }) =>
  target.closest?.(".wb-panel, .wb-network") && target.setAttribute("data-lm-suppress-shortcuts", "true");
document.addEventListener("focusin", globalThis.workbenchKeepsKeys);

// If the browser stalls for two seconds while a widget loads, anywidget still draws it, but drops every later
// message from the kernel. Such a widget gets the plain handler of ipywidgets, and asks for what it has missed.
function initialize({ model }) {
  const widget = model.set({}); // returns the model that anywidget wraps
  widget?._handle_comm_msg?.({ content: { data: {} } }).catch(() => {
    const plain = Object.getPrototypeOf(widget.constructor).prototype;
    widget.comm?.on_msg(plain._handle_comm_msg.bind(widget));
    widget.comm?.send({ method: "request_state" }, widget.callbacks());
  });
}
