"""Drafting speed, from files to an impression, as a ratio to a conventional one-step model timed in the same run.

python benchmarks/speed.py --data data/openi
"""

import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import torch
import typer
from transformers import BartConfig, BartForConditionalGeneration, ResNetConfig, ResNetModel, pipeline

from cxr_report import BUNDLED
from cxr_report.datasets_scripts.prepared import load_prepared


def conventional_model() -> Callable[[int], None]:
    """R2Gen's size and decoding on Open-i: ResNet-101 on two views, 3+3 layers of width 512, beam 3, 40 tokens.

    It writes findings only. Its weights are random, which does not change its cost.
    """
    backbone, projection = ResNetModel(ResNetConfig(depths=[3, 4, 23, 3])).eval(), torch.nn.Linear(2048, 512)
    sizes = {"layers": 3, "attention_heads": 8, "ffn_dim": 512}
    halves = {f"{half}_{key}": value for half in ("encoder", "decoder") for key, value in sizes.items()}
    writer = BartForConditionalGeneration(BartConfig(vocab_size=760, d_model=512, **halves)).eval()

    @torch.inference_mode()
    def write(studies: int) -> None:
        cells = (
            backbone(torch.randn(2 * studies, 3, 224, 224)).last_hidden_state.flatten(2).mT.reshape(studies, -1, 2048)
        )
        writer.generate(inputs_embeds=projection(cells), num_beams=3, min_new_tokens=40, max_new_tokens=40)

    return write


def timed(work: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work(*arguments, **options)
    return time.perf_counter() - start, result


def time_steps(draft: Any) -> dict[str, float]:
    """Make each step of the pipeline add its seconds to the returned dict."""
    seconds: dict[str, float] = defaultdict(float)

    def watch(step: str, owner: Any, method: str) -> None:
        work = getattr(owner, method)

        def watched(*arguments: Any, **options: Any) -> Any:
            taken, result = timed(work, *arguments, **options)
            seconds[step] += taken
            return result

        setattr(owner, method, watched)

    watch("reading and checking films", draft, "preprocess")
    watch("backbone and classifier", draft.drafter.observer, "observe")
    watch("findings", draft.drafter.findings_writer, "write")
    watch("impression", draft.drafter.impression_writer, "generate")
    return seconds


def main(data: Annotated[Path, typer.Option()], model: Path = BUNDLED, studies: int = 32, repeats: int = 7) -> None:
    """Each repeat drafts other studies, since the pipeline remembers the text for facts that it has seen."""
    two_views = (study for study in load_prepared(data)["validation"] if sorted(study.views) == ["frontal", "lateral"])
    inputs = [{"images": study.images, "indication": study.indication} for study in two_views]
    baseline, texts = conventional_model(), []
    for size in (1, 16):
        draft = pipeline("cxr-report", model=str(model), device="cpu")
        baseline(size)
        draft(inputs[-size:], batch_size=size)
        steps, theirs, ours, drafts = time_steps(draft), [], [], []
        for start in range(0, repeats * studies, studies):  # In turn, so that a busy moment costs both alike.
            theirs.append(timed(baseline, size)[0] / size)
            seconds, found = timed(draft, inputs[start : start + studies], batch_size=size, on_error="return")
            ours.append(seconds / len(found))
            drafts += found
        texts.append([(found.get("findings"), found.get("impression")) for found in drafts])
        slow, fast = statistics.median(theirs), statistics.median(ours)
        print(f"batch {size}: baseline {slow * 1e3:.0f} ms, cxr-report {fast * 1e3:.0f} ms: {slow / fast:.1f} times")
        print(f"  in the first repeat: {ours[0] * 1e3:.0f} ms, {slow / ours[0]:.1f} times")
        for step, seconds in steps.items():
            print(f"  {step}: {seconds / len(drafts) * 1e3:.1f} ms")
    print(f"Same text in batches: {texts[0] == texts[1]}. Threads: {torch.get_num_threads()}.")


if __name__ == "__main__":
    typer.run(main)
