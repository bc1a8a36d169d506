"""What a browser does with a file."""


def upload(control, name, content, chunk=2**14):
    for start in range(0, max(len(content), 1), chunk):
        header = {"ticket": name, "name": name, "size": len(content), "start": start}
        control.receive(header, content[start : start + chunk])
