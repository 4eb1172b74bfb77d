"""Getting the suite's images to the nodes of a cluster that it did not make."""

from tests.cluster.commands import run, say
from tests.cluster.images.buildah import buildah, our_authorities
from tests.cluster.programs import program
from tests.cluster.source import Source


def deliver(source: Source, repository: str | None) -> str:
    """The name by which pods can run the source's image."""
    context = run(program("kubectl"), "config", "current-context").strip()
    if not repository and not context.startswith("kind-"):
        return source.image
    # A node would not pull a tag again that it has seen.
    name = f"{repository or 'taheet'}:{source.tag}-{source.fingerprint()}"
    say(f"Building {name}")
    with buildah() as builder:
        built = builder.build(source.folder, *our_authorities())
        if repository:
            builder("push", built, f"docker://{name}")
        else:
            archive = builder.scratch / "image.tar"
            builder("push", built, f"docker-archive:{archive}:docker.io/library/{name}")
            run(
                "kind",
                "load",
                "image-archive",
                f"--name={context.removeprefix('kind-')}",
                archive,
                seconds=900,
            )
    return name
