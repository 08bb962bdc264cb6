"""The side of a prompted T5 in transformers, for inference.py and prompted.py."""

from side import Json, answer_job, time_titles

PROMPT = "Write a title for the scientific paper with this abstract.\n\nAbstract: {text}\n\nTitle:"
TITLE_SUBWORDS = 32
_ABSTRACT_SUBWORDS = 480  # With the prompt, that fills the 512 that T5 was trained on.


def title_all(job: Json) -> Json:
    import torch
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(job["model"])
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(job["model"], dtype=torch.float32)
    search = {"num_beams": job["beam"], "early_stopping": job["beam"] > 1}

    def prompt_for(text: str) -> list[int]:
        """A long abstract loses its end, and the prompt does not."""
        before, after = job["prompt"].split("{text}")
        opening, abstract = tokenizer([before, text], add_special_tokens=False).input_ids
        return opening + abstract[:_ABSTRACT_SUBWORDS] + tokenizer(after).input_ids

    @torch.inference_mode()
    def title(texts: list[str], subwords: int = job["subwords"]) -> list[str]:
        prompts, titles = [prompt_for(text) for text in texts], [""] * len(texts)
        by_length = sorted(range(len(texts)), key=lambda place: len(prompts[place]))
        for start in range(0, len(texts), job["batch"]):
            places = by_length[start : start + job["batch"]]
            inputs = tokenizer.pad({"input_ids": [prompts[p] for p in places]}, return_tensors="pt")
            written = model.generate(**inputs, **search, max_new_tokens=subwords)
            for place, ids in zip(places, written, strict=True):
                titles[place] = tokenizer.decode(ids, skip_special_tokens=True).strip()
        return titles

    title(["A first call reads the weights from the disk."], subwords=2)
    peer = f"torch {torch.__version__}, transformers {transformers.__version__}"
    return time_titles(title, job) | {"peer": peer}


if __name__ == "__main__":
    answer_job(title_all)
