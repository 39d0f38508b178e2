// Reads the data that PageFile.java wrote, and then runs the page's other scripts, which expect it in `report`.
{
  function draw(data) {
    window.report = data;
    const script = document.createElement("script");
    script.textContent = document.getElementById("scripts").textContent;
    document.body.append(script);
  }

  function unpack(base64) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  }

  const data = JSON.parse(document.getElementById("data").textContent);
  if (typeof data === "string") unpack(data).then(draw);
  else draw(data);
}
